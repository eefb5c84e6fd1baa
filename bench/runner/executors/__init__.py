"""Where jobs run: in this process, in workers or on a cluster."""
