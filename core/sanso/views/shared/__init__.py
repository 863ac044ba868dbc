"""What the features' views share."""
