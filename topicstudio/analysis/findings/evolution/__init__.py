"""How topics arise, split, merge and end from one stage of time to the next."""
