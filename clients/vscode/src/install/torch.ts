import { type Computer, findProgram } from "../programs";

/** Download sizes in megabytes, rounded up. */
const SIZES = { torchCpu: 200, torchCuda: 3000, libraries: 70 };

export interface TorchBuild {
  gpu: boolean;
  /** Undefined where pip's usual index has this build. */
  index: string | undefined;
}

/** The builds worth offering on this computer, the smallest first. */
export async function torchBuilds(computer: Computer, chosenIndex: string): Promise<[TorchBuild, ...TorchBuild[]]> {
  if (chosenIndex) return [{ gpu: /\/(cu\d+|rocm[\d.]+)\/?$/.test(chosenIndex), index: chosenIndex }];
  // PyPI's build has CUDA on Linux alone. On macOS there is only one, which also drives Apple's GPUs.
  const linux = computer.platform === "linux";
  const cpu = { gpu: false, index: linux ? "https://download.pytorch.org/whl/cpu" : undefined };
  const cuda = { gpu: true, index: linux ? undefined : "https://download.pytorch.org/whl/cu130" };
  const nvidiaSmi = findProgram(computer, "nvidia-smi");
  const gpus = nvidiaSmi && (await computer.outputOf(nvidiaSmi, ["--list-gpus"]));
  return gpus?.includes("GPU 0") ? [cpu, cuda] : [cpu];
}

function size(megabytes: number): string {
  return megabytes < 1000 ? `${megabytes} MB` : `${megabytes / 1000} GB`;
}

export function describeDownloads(builds: TorchBuild[]): string {
  const torch = builds
    .map(({ gpu }) => (gpu ? `${size(SIZES.torchCuda)} for the GPU` : size(SIZES.torchCpu)))
    .join(", or ");
  return `PyTorch (${torch}) and other libraries (${size(SIZES.libraries)})`;
}
