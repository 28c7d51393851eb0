function [data, header, options] = grader_read(file, inputs)
  % The numbers of a delimited text file, the fields of its header, and the import options that describe it.
  given = {};
  if ~isempty(inputs) && isstruct(inputs{1})
    [given, inputs] = deal([fieldnames(inputs{1}), struct2cell(inputs{1})]'(:)', inputs(2:end));
  end
  options = grader_options('Reading a file', [given, inputs], 0, 'Delimiter', '', 'NumHeaderLines', [], ...
                           'HeaderLines', [], 'Range', [], 'DataLines', [], 'TreatAsMissing', {}, ...
                           'TreatAsEmpty', {}, 'VariableNamingRule', 'modify', ...
                           'PreserveVariableNames', false, 'ReadVariableNames', true, ...
                           'VariableNames', {}, 'SelectedVariableNames', {}, 'VariableNamesLine', [], ...
                           'VariableTypes', {'double'}, 'OutputType', 'double', 'MissingRule', 'fill', ...
                           'FileType', 'text', 'Encoding', '', 'TextType', '', 'Detected', {});
  file = grader_plain(file);
  if ~isfile(file) && isfile([file '.csv'])
    file = [file '.csv'];
  elseif ~isfile(file)
    name = regexprep(file, '.*[/\\]', '');
    if any(strcmpi(name, readdir('.')) | strcmpi([name '.csv'], readdir('.')))
      % The student's own computer may have that folder, or ignore the case.
      error('MATLAB:textio:textio:FileNotFound', 'The file ''%s'' has another folder or case here.', file);
    end
    error('MATLAB:textio:textio:FileNotFound', 'Unable to find or open ''%s''.', file);
  end
  if ~all(strcmp([options.VariableTypes, {options.OutputType}], 'double')) || ~isempty(regexpi(file, '\.(xls.?|ods)$'))
    grader_unsupported('Reading anything but numbers from a text file');
  end
  text = strrep(strrep(fileread(file), "\r\n", "\n"), "\r", "\n");
  text = [text(1 + 3 * strncmp(text, "\xEF\xBB\xBF", 3):find(text ~= "\n", 1, 'last')), "\n"];
  starts = [1, find(text == "\n") + 1];
  delimiter = separator(options.Delimiter, text(starts(end - 1):end));
  fields = @(row) strtrim(strrep(ostrsplit(text(starts(row):starts(row + 1) - 2), delimiter), '"', ''));
  [first, last, kept] = extent(options, numel(starts) - 1);
  header = {};
  while first <= last && isempty(options.DataLines) && all(isnan(str2double(fields(first))))
    [header, first] = deal(fields(first), first + 1);
  end
  if ~isempty(options.VariableNamesLine) && options.VariableNamesLine
    header = fields(options.VariableNamesLine);
  end
  data = numbers(text(starts(first):starts(last + 1) - 1), delimiter);
  kept = kept(1):min(kept(2), columns(data));
  [data, header] = deal(data(:, kept), header(kept(kept <= numel(header))));
  for marks = {options.TreatAsMissing, options.TreatAsEmpty}
    data(ismember(data, merge(isnumeric(marks{1}), marks{1}, str2double(marks{1})))) = NaN;
  end
  [data, options] = selected(data, header, options);
  options.Delimiter = delimiter;
  [options.DataLines, options.VariableNamesLine] = deal([first, Inf], merge(isempty(header), 0, first - 1));
end

function delimiter = separator(given, line)
  if isempty(given)
    candidates = "\t;|, ";
    delimiter = [candidates(any(line(:) == candidates, 1)), ','](1);
  else
    delimiter = sprintf(regexprep(char(given), {'comma', 'semi', 'tab', 'space', 'bar'}, {',', ';', "\t", ' ', '|'}));
  end
end

function [first, last, kept] = extent(options, count)
  % The first and last line and column to read.
  box = [1 + sum([options.NumHeaderLines, options.HeaderLines]), 1, Inf, Inf];
  if ~isempty(options.DataLines)
    box([1 3](1:numel(options.DataLines))) = options.DataLines;
  end
  if isnumeric(options.Range)
    box(1:numel(options.Range)) = options.Range;
  else
    corners = ostrsplit(upper(options.Range), ':');
    for k = 1:numel(corners)
      [letters, digits] = deal(corners{k}(isalpha(corners{k})), corners{k}(isdigit(corners{k})));
      corner = [str2double(digits), polyval(letters - 'A' + 1, 26)];
      box(2 * k - 2 + find(corner > 0)) = corner(corner > 0);
    end
  end
  [first, last, kept] = deal(min(box(1), count + 1), min(box(3), count), box([2 4]));
end

function data = numbers(text, delimiter)
  text = regexprep(text, {'^ *\n', '"([^",;\n]*)"'}, {'', '$1'}, 'lineanchors');
  if any(text == '"') || delimiter ~= ',' && any(text == ',')
    grader_unsupported('Reading values that hold commas');
  end
  widths = diff([0, find(text(text == "\n" | text == delimiter) == "\n")]);
  [values, count, problem] = sscanf(strrep(text, delimiter, ' '), '%f');
  if count ~= sum(widths) || ~isempty(problem)
    values = str2double(ostrsplit(text(1:end - 1), [delimiter "\n"]));
  end
  data = NaN(max([widths, 0]), numel(widths));
  data((1:rows(data))' <= widths) = values;
  data = data';
end

function [data, options] = selected(data, header, options)
  % `Detected` holds the names as first found, which a selection still means after the variables are renamed.
  names = grader_numbered('Var', columns(data));
  if options.ReadVariableNames
    names(1:numel(header)) = header;
  end
  if ~options.PreserveVariableNames && ~strcmpi(options.VariableNamingRule, 'preserve')
    names = matlab.lang.makeValidName(names);
  end
  chosen = options.SelectedVariableNames;
  if isempty(chosen) || isequal(chosen, options.Detected)
    chosen = 1:numel(names);
  end
  if ~isempty(options.VariableNames) && ~isequal(options.VariableNames, options.Detected)
    names = options.VariableNames;
  end
  if ~isnumeric(chosen)
    [~, chosen] = ismember(cellstr(chosen), names);
  end
  data = data(:, chosen);
  [options.VariableNames, options.SelectedVariableNames, options.Detected] = deal(names(chosen));
  if strcmp(options.MissingRule, 'omitrow')
    data = rmmissing(data, 1);
  elseif ~strcmp(options.MissingRule, 'fill')
    grader_unsupported('The MissingRule ''%s''', options.MissingRule);
  end
end
