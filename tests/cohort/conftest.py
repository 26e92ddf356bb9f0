from week.stand_ins import desk  # noqa: F401
