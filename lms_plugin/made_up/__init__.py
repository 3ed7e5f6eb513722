"""A class that never existed, for the demo's reports and for timing pages. It has no recordings."""
