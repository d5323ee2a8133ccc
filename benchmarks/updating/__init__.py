"""Starting from an earlier or a pretrained model."""
