"""Tables of cases: reading, coding and writing."""
