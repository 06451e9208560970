"""The context, its seats, the evidence and the outcome. No vendor, process or GitHub."""
