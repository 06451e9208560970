"""Everything that calls GitHub's API."""
