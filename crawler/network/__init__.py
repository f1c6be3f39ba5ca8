"""The way a request takes to a host: its turn, the address rule, the transfer and its limits."""
