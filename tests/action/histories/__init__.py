"""Random histories of one pull request, played against the real Action code. Start reading at history.py."""
