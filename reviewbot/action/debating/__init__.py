"""One debate on a runner, from the claim to the posted report. Every handler that starts one uses this."""
