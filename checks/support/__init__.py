"""What the checks share: processes, outside parts and their locations."""
