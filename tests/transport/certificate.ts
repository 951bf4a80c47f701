/** Makes a private authority and a certificate for 127.0.0.1, so that no key is kept in a file. */
const hex = (text) => [...Uint8Array.fromHex(text)];
const ascii = (text) => [...new TextEncoder().encode(text)];

function der(tag, ...parts) {
  const body = parts.flat();
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return [tag, ...length, ...body];
}

function integer(bytes) {
  const digits = [...bytes.subarray(bytes.findIndex((byte) => byte !== 0))];
  return der(2, digits[0] > 127 ? [0] : [], digits);
}

const sequence = (...parts) => der(0x30, ...parts);
const name = (text) => sequence(der(0x31, sequence(hex("0603550403"), der(12, ascii(text)))));
const pem = (label, bytes) =>
  `-----BEGIN ${label}-----\n${new Uint8Array(bytes).toBase64()}\n-----END ${label}-----\n`;

const ECDSA_SHA256 = sequence(hex("06082a8648ce3d040302"));
const IS_AUTHORITY = sequence(hex("0603551d130101ff"), der(4, sequence(hex("0101ff"))));
const FOR_LOOPBACK = sequence(hex("0603551d11"), der(4, sequence(hex("87047f000001"))));

async function certify(subject, keys, signer, extension) {
  const content = sequence(
    hex("a003020102020101"),
    ECDSA_SHA256,
    name("Test authority"),
    sequence(der(23, ascii("200101000000Z")), der(24, ascii("21200101000000Z"))),
    name(subject),
    [...new Uint8Array(await crypto.subtle.exportKey("spki", keys.publicKey))],
    der(0xa3, sequence(extension)),
  );
  const algorithm = { name: "ECDSA", hash: "SHA-256" };
  const signed = await crypto.subtle.sign(algorithm, signer.privateKey, new Uint8Array(content));
  const halves = [0, 32].map((at) => integer(new Uint8Array(signed, at, 32)));
  return pem("CERTIFICATE", sequence(content, ECDSA_SHA256, der(3, [0], sequence(...halves))));
}

export async function privateCertificate() {
  const generate = () =>
    crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign"]);
  const [authority, server] = [await generate(), await generate()];
  return {
    ca: await certify("Test authority", authority, authority, IS_AUTHORITY),
    cert: await certify("Test server", server, authority, FOR_LOOPBACK),
    key: pem("PRIVATE KEY", await crypto.subtle.exportKey("pkcs8", server.privateKey)),
  };
}
