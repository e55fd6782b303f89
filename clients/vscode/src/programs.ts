import { execFile } from "node:child_process";
import { accessSync, constants, lstatSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

/** What the search for programs needs of a computer, so that tests can stand in for any platform. */
export interface Computer {
  platform: NodeJS.Platform;
  home: string;
  searchPath: string;
  isProgram(file: string): boolean;
  /** The program's standard output, or undefined if it fails. */
  outputOf(program: string, args: string[]): Promise<string | undefined>;
}

export const thisComputer: Computer = {
  platform: process.platform,
  home: os.homedir(),
  searchPath: process.env.PATH ?? "",
  isProgram(file) {
    try {
      accessSync(file, constants.X_OK);
      // Not stat, which fails on the aliases that stand for a Python from the Microsoft Store.
      return !lstatSync(file).isDirectory();
    } catch {
      return false;
    }
  },
  async outputOf(program, args) {
    try {
      return (await promisify(execFile)(program, args, { timeout: 60_000, windowsHide: true })).stdout;
    } catch {
      return undefined;
    }
  },
};

export function pathsOf(computer: Computer): path.PlatformPath {
  return computer.platform === "win32" ? path.win32 : path.posix;
}

/**
 * The absolute path of the program that a user would mean by this name or path.
 * Only a trusted folder is ever searched by a relative path: not the working folder, nor a "." on PATH.
 */
export function findProgram(computer: Computer, name: string, trustedFolder?: string): string | undefined {
  const paths = pathsOf(computer);
  // Windows' "Copy as path" adds the quotes.
  const unquoted = (text: string) => text.trim().replace(/^"(.*)"$/, "$1");
  const wanted = unquoted(name).replace(/^~(?=[/\\])/, () => computer.home);
  let candidates = [wanted];
  if (paths.basename(wanted) === wanted) {
    candidates = computer.searchPath.split(paths.delimiter).map((folder) => paths.join(unquoted(folder), wanted));
  } else if (trustedFolder !== undefined) {
    candidates = [paths.resolve(trustedFolder, wanted.replace(/^\$\{workspaceFolder\}/, "."))];
  }
  return candidates
    .filter((file) => paths.isAbsolute(file))
    .map((file) => (computer.platform === "win32" && !/\.exe$/i.test(file) ? `${file}.exe` : file))
    .find((file) => computer.isProgram(file));
}

export function programInEnvironment(computer: Computer, environment: string, name: string): string {
  const parts = computer.platform === "win32" ? ["Scripts", `${name}.exe`] : ["bin", name];
  return pathsOf(computer).join(environment, ...parts);
}
