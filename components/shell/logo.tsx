import Image from "next/image";

export const Logo = ({ size = 20 }: { size?: number }) => <Image src="/icon.svg" alt="" width={size} height={size} />;
