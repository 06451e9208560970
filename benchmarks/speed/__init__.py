"""What a run costs apart from the models: python3 scripts/benchmark_speed.py"""
