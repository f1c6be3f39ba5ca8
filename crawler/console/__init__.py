"""What the operator sees: errors, log lines, live progress and the closing summary."""
