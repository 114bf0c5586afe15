export const EXPORT_FORMATS = ['yolo', 'coco', 'voc', 'cvat', 'label-studio'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]
