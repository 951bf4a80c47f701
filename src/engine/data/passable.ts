/** What may be taken from one answer and sent in another call. */
import { isAboutCredentials } from "../wording/secret_names.ts";

const LONGEST_KEY = 256;

const FORBIDDEN = [
  // What a careless server, or Postman, would run or expand.
  /^[-~\s]|[\p{Cc}`$;|&<>*"]|\{\{/u,
  // URLs and hosts.
  /:\/\/|^[/\\]{2}|^(?:www\.|(?:data|file|mailto|javascript):)|@.*\./i,
  /^localhost\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|^\[?[\da-f]*:[\da-f]*:[\da-f:]*\]?$|\.[a-z]+:\d+/i,
  /^[\w.-]+\.(?:com|net|org|io|dev|app|ai|co|cloud|edu|gov|info|local|internal|lan|corp|svc|test|example|invalid|uk|de|fr|eu|us|cn|jp)(?:[/:]|$)/i,
  // Hidden files, the way out of a folder, and key files.
  /(?:^|[/\\])\.[^/\\]/,
  /(?:^|[/\\])(?:id_(?:rsa|dsa|ecdsa|ed25519)|shadow$|kubeconfig)|\.(?:pem|key|p12|pfx|jks|keystore|ppk|kdbx|gpg|asc|env|tfstate|tfvars)$/i,
  // Tokens that tell what they are.
  /^(?:[spr]k[-_][\w-]{12}|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|A[KS]IA[A-Z\d]{12}|AIza|ya29\.|eyJ[\w-]+\.|npm_\w{20}|hf_\w{20}|PMAK-|whsec_|[Bb]earer )/,
];

/**
 * Whether a text may be passed on as a key. A long random one may be a credential, unless the
 * server itself labelled it as an id.
 */
export function mayPassOn(key: string, isLabelledId = false): boolean {
  if (key === "" || key.length > LONGEST_KEY) return false;
  if (FORBIDDEN.some((pattern) => pattern.test(key)) || isAboutCredentials(key)) return false;
  return isLabelledId || !/[a-z\d+=]{24}/i.test(key);
}
