/** A failure that the person can fix. Its message is the whole report: no stack is shown. */
export class UsageError extends Error {
  override name = 'UsageError';
}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
  ELOOP: 'its symbolic links form a loop',
  ENOSPC: 'the disk is full',
  EROFS: 'the file system is read-only',
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

export function reasonOf(error: unknown): string {
  return SYSTEM_REASONS[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

export class NothingToAudit extends UsageError {}
