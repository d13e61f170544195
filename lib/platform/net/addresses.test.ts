import { expect, test } from "vitest";
import { isForbiddenAddress } from "./addresses";

test.each([
  "169.254.169.254",
  "169.254.170.2",
  "100.100.100.200",
  "168.63.129.16",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "fe80::1",
  "fe80::1%eth0",
  "fd00:ec2::254",
])("%s is refused", (address) => expect(isForbiddenAddress(address)).toBe(true));

test.each([
  "127.0.0.1",
  "::1",
  "10.0.0.5",
  "192.168.1.9",
  "169.255.0.1",
  "fd12::1",
  "64:ff9b::c000:201",
  "example.com",
])("%s is allowed", (address) => expect(isForbiddenAddress(address)).toBe(false));
