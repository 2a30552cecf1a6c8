class Command:
    linear: float
    angular: float
