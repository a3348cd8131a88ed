from castlist.cli import main

main()
