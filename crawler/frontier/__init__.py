"""Link order, traps, budgets, and a site's life from lease to end."""
