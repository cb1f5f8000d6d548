"""Expression matrices and the labels of their samples."""
