"""Gets pages and faces the operator."""
