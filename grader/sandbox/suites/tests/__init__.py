"""The side that runs pytest. It trusts nothing that the work's side says."""
