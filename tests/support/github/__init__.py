"""A stateful GitHub on 127.0.0.1, for real PyGithub and real git. Start reading at hub.py."""
