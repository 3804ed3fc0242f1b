"""A token that the SDK sends only if it understands the card's security scheme."""

from dataclasses import dataclass

from a2a.client import AuthInterceptor, ClientCallContext, ClientCallInterceptor, CredentialService


@dataclass
class Token(CredentialService):
    value: str

    async def get_credentials(self, security_scheme_name: str, context: ClientCallContext | None) -> str:
        return self.value


def interceptors(token: str | None) -> list[ClientCallInterceptor]:
    return [AuthInterceptor(Token(token))] if token else []
