"""The ways in which a job ends early."""


class JobError(Exception):
    """A failure whose message tells the user all there is to know."""


class Stopped(Exception):
    """The job was asked to stop, and has saved what it needs to go on."""
