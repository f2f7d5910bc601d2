import ts from 'typescript';
import { Api, isHidden } from './api';
import { code, defaultCell, page, table } from './markdown';

function withoutComments(node: ts.Node): string {
  return ts.createPrinter({ removeComments: true }).printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
}

function signature(node: ts.SignatureDeclaration): string {
  return `(${node.parameters.map(withoutComments).join(', ')})${node.type ? `: ${withoutComments(node.type)}` : ''}`;
}

function memberRow(api: Api, member: ts.TypeElement | ts.ClassElement): string[] {
  const symbol = member.name && api.symbolOf(member.name);
  const { description, defaultValue } = api.documentation(symbol);
  if (ts.isConstructorDeclaration(member)) return ['constructor', code(signature(member)), '', ''];
  const { type, questionToken } = member as ts.PropertySignature;
  const isMethod = ts.isMethodSignature(member) || ts.isMethodDeclaration(member);
  const typeText = isMethod ? signature(member) : type ? withoutComments(type) : '';
  return [
    code(`${member.name?.getText() ?? '[key]'}${questionToken ? '?' : ''}`),
    code(typeText),
    defaultCell(defaultValue),
    description,
  ];
}

function section(api: Api, declaration: ts.Declaration): string[] {
  const name = ts.getNameOfDeclaration(declaration) as ts.Identifier;
  const intro = [`### ${name.text}`, api.documentation(api.symbolOf(name)).description];
  if (ts.isFunctionDeclaration(declaration)) return [...intro, code(name.text + signature(declaration))];
  if (ts.isTypeAliasDeclaration(declaration)) return [...intro, code(withoutComments(declaration.type))];
  if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassDeclaration(declaration)) return intro;
  const bases = (declaration.heritageClauses ?? []).flatMap(({ types }) =>
    types.map((type) => code(withoutComments(type))),
  );
  const rows = [...declaration.members].filter((member) => !isHidden(member)).map((member) => memberRow(api, member));
  return [
    ...intro,
    bases.length > 0 ? `Has all of ${bases.join(', ')}.` : '',
    rows.length > 0 ? table(['Member', 'Type', 'Default', 'Description'], rows) : '',
  ];
}

/** Every export, and every type that one refers to. */
export function propsReference(api: Api): string {
  const described = new Set<ts.Declaration>();
  const entryPoints = api.exports.flatMap(([entryPoint, symbols]) => {
    const isValue = (symbol: ts.Symbol): boolean => (symbol.flags & ts.SymbolFlags.Value) !== 0;
    const declarations = api
      .reachableFrom([...symbols.filter(isValue), ...symbols])
      .filter((one) => !described.has(one) && described.add(one));
    return [`## ${entryPoint}`, ...declarations.flatMap((declaration) => section(api, declaration))];
  });
  return page(
    '# Library reference',
    'Constructs and functions come first, then the types that they take.',
    ...entryPoints,
  );
}
