"""The agent on a2a-sdk 1.x, offering only REST."""

from functools import partial

from server_command import main
from server_v1 import application

if __name__ == "__main__":
    main(partial(application, binding="HTTP+JSON"))
