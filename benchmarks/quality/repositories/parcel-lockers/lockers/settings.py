from datetime import time, timedelta

HOLD = timedelta(hours=72)
REMIND_BEFORE = timedelta(hours=24)
CODE_DIGITS = 6
WRONG_CODES_ALLOWED = 5
KEYPAD_PAUSE = timedelta(minutes=10)
NIGHT = (time(21), time(8))
