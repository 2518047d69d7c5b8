"""Pure functions from one network to the next. Tables survive every edit."""
