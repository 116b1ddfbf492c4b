"""All that concerns GPUs alone: finding them, CUDA graphs, and the self-check."""
