from interpreter.cli import main

main(prog_name="run-ruleset")
