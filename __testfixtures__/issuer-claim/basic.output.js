import { mcpAuthRouter } from '@modelcontextprotocol/server-legacy/auth';

class Consenting {
  authorizationResponseIssParameterSupported = false;
  async authorize(_client, params, res) {
    res.redirect(`/consent?next=${encodeURIComponent(params.redirectUri)}`);
  }
  async challengeForAuthorizationCode() {}
}

const direct = {
  async authorize(_client, { redirectUri }, res) {
    const back = new URL(redirectUri);
    back.searchParams.set('code', 'granted');
    res.redirect(back.toString());
  },
  async challengeForAuthorizationCode() {},
};

export const routers = (issuerUrl) => [new Consenting(), direct].map((provider) => mcpAuthRouter({ provider, issuerUrl }));
