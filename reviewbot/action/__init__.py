"""The pull request front door: events, lifecycle rules and the comment."""
