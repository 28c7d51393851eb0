"""What runs beside student code. It records and never judges.

It imports nothing else of the engine, so that it runs in any assignment's environment.
"""
