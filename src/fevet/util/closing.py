"""The log of a run's result. The command line shows it last, below the tables."""

import logging

closing = logging.getLogger("fevet.result")
