from interpreter.cli import start

start()
