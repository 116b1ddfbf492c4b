"""The one loop that trains every model, and all that it needs."""
