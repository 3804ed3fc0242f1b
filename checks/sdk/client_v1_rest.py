"""The client on a2a-sdk 1.x, held to REST."""

import httpx
from a2a.client import ClientConfig, create_client

from bearer import interceptors
from client_command import main
from client_v1 import ClientV1


async def connect(http: httpx.AsyncClient, url: str, token: str | None) -> ClientV1:
    config = ClientConfig(httpx_client=http, supported_protocol_bindings=["HTTP+JSON"])
    return ClientV1(await create_client(url, config, interceptors(token)))


if __name__ == "__main__":
    main(connect)
