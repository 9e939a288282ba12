"""Looking inside the core: its gates, switching activity, security evidence and cycles."""
