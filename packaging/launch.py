"""What a frozen build runs."""

import sys

if sys.argv[1:] == ["--lay-out"]:  # it has no Python of its own to give the layout's child process
    from bnstudio.project.dot import serve

    serve()
else:
    from bnstudio.cli import main

    sys.exit(main())
