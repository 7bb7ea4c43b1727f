from zouroboros.interfaces.cli import main

main()
