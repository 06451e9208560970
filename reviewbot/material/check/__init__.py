"""The material of `--mode check`: a change, and the designs and records of its base that it is held to."""
