export interface HttpSettings {
  proxy?: string;
  proxySupport?: string;
  noProxy?: string[];
}

/** VS Code's proxy, as pip and the server read one. Python prefers the names in lower case. */
export function proxyVariables({ proxy, proxySupport, noProxy }: HttpSettings): Record<string, string> {
  if (!proxy || proxySupport === "off") return {};
  const variables = { http_proxy: proxy, https_proxy: proxy, ...(noProxy?.length && { no_proxy: noProxy.join(",") }) };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [name, name.toUpperCase()].map((spelt) => [spelt, value])),
  );
}
