"""One file for each thing that the rules can find due."""
