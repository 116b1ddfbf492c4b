"""The ways in which a job ends early."""


class JobError(Exception):
    """A failure whose message tells the user all there is to know."""


class CaptureFailed(Exception):
    """A CUDA graph could not be captured. No job in this process can be trusted to go on."""


class Stopped(Exception):
    """The job was asked to stop, and has saved what it needs to go on."""
