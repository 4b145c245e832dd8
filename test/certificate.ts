import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { scratch } from "./support.ts";

/** A certificate for 127.0.0.1 and localhost, made by openssl. With no `issuer`, it signs itself. */
export function certificate(issuer = undefined, name = "localhost") {
  const [keyFile, certFile] = [scratch("key.pem"), scratch("cert.pem")];
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=${name}`;
  const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  const signer = issuer ? ["-CA", issuer.certFile, "-CAkey", issuer.keyFile] : [];
  execFileSync("openssl", [...options.split(" "), ...names, ...signer, "-keyout", keyFile, "-out", certFile], {
    stdio: "ignore",
  });
  return { key: readFileSync(keyFile), cert: readFileSync(certFile), keyFile, certFile };
}
